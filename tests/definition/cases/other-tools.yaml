name: Invoice
trigger: {on: schedule, cron: '0 0 9 * * 1-5'}
steps:
  - {id: total, action: set, compute: {eur: 'round(19.999, 2)'}}
  - {id: say, action: send_message, text: '{% if vars.eur %}Due{% endif %}'}
  - {id: bill, action: call_webhook, url: 'https://example.com/', params: {eur: 1}}
