# A GitHub release is put to the release managers, then deployed, one at a time per repository.
name: Release
channel: releases
trigger:
  on: webhook
  verify: {scheme: github, secret: GITHUB_HOOK}
  filter: payload.action == "published"
concurrency: {key: '{{payload.repository.name}}', limit: 1, overflow: queue}
steps:
  # They answer with ✅ or ❌ on this message.
  - id: gate
    action: request_approval
    from: '@release-manager'
    message: Ship {{payload.repository.name}} {{payload.release.tag_name}}?
    timeout: 24h
    remind: 4h
  - id: deploy
    action: call_webhook
    url: https://deploy.example.com/releases
    headers: {Authorization: 'Bearer {{secrets.DEPLOY_TOKEN}}'}
    json: {repository: '{{payload.repository.name}}', tag: '{{payload.release.tag_name}}'}
    retry: {attempts: 4, backoff: 30s}
  - id: shipped
    action: send_message
    reply_to: '{{steps.gate.output.event_id}}'
    text: '{{payload.release.tag_name}} is live, approved by {{steps.gate.output.approver_name}}.'
on_failure:
  - id: report
    action: send_message
    reply_to: '{{steps.gate.output.event_id}}'
    text: '{{payload.release.tag_name}} did not ship: {{error.message}}'
