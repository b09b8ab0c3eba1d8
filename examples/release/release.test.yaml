members:
  Mia: [release-manager]
  Sam: []
secrets: {GITHUB_HOOK: a shared phrase, DEPLOY_TOKEN: t0ken}
mocks:
  - {method: POST, url: 'https://deploy.example.com/releases', reply: 201}

scenarios:
  - name: a release manager's reaction deploys, through two bad attempts
    mocks:
      - {url: 'https://deploy.example.com/*', reply: [503, drop, 201]}
    steps:
      - webhook: &v1 {action: published, repository: {name: shop}, release: {tag_name: v1.0}}
      - expect: {approvals: [{message: 'Ship shop v1.0?', from: [Mia]}]}
      - {react: ✅, by: Sam}
      - expect: {run: waiting_approval, calls: []}
      - {react: ✅, by: Mia}
      - wait: retries
      - expect:
          calls:
            - headers: {Authorization: Bearer t0ken}
              json: {repository: shop, tag: v1.0}
              times: 3
          messages: [{text: 'v1.0 is live, approved by Mia.', reply_to: 'Ship shop v1.0?*'}]
          run: completed

  - name: a failed deploy is reported in the thread
    mocks:
      - {url: 'https://deploy.example.com/*', reply: 500}
    steps:
      - webhook: *v1
      - {react: ✅, by: Mia}
      - wait: retries
      - expect:
          calls: [{times: 4}]
          messages: [{text: 'v1.0 did not ship: *500', reply_to: 'Ship shop v1.0?*'}]
          run: {status: failed, error: {code: http_status, step: deploy}}

  - name: a repository's releases go one at a time
    steps:
      - webhook: *v1
      - webhook: {action: published, repository: {name: shop}, release: {tag_name: v1.1}}
      - webhook: {action: published, repository: {name: docs}, release: {tag_name: v7}}
      - expect: {runs: [waiting_approval, pending, waiting_approval]}
      - {react: ❌, to: 'Ship shop v1.0?*', by: Mia}
      - expect: {runs: [cancelled, waiting_approval, waiting_approval], calls: []}

  - name: a release that nobody answers for a day is not deployed
    steps:
      - webhook: *v1
      - wait: 1d
      - {approve: Mia, refused: approval_expired}
      - expect:
          messages: ['v1.0 did not ship: *not approved in time']
          calls: []
