- id: interlock-check
  name: interlock check
  description: Check Interlock's workflows and machines against each other.
  language: python
  entry: python -P -m interlock.cli.pre_commit
  # A changed or deleted machine can break a workflow that did not change.
  pass_filenames: false
  always_run: true
