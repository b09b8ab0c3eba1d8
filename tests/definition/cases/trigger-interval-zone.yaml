name: Daily
trigger: {on: schedule, interval: 24h, timezone: Europe/Paris}
steps: [{id: a, action: stop}]
