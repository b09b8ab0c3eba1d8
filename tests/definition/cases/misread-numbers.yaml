name: Misread numbers
trigger: {on: webhook}
steps:
  - id: sums
    action: set
    compute:
      euros: payload.cents // 100
      gross: payload.net * 1,19
      due: 2027-01-15
      share: payload.cents / 100
      total: trigger.net + trigger.tax
      exact: payload.cents * 1.0 / payload.parts
      pages: floor(payload.rows / 50)
