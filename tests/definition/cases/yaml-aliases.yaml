name: &title Example
description: *titel
trigger: {on: schedule, cron: */5}
steps: &all [*all]
