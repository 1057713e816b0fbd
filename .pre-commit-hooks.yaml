- id: vaultdag-lint
  name: vaultdag lint
  description: Report the broken links, unknown inputs and cycles that a commit adds.
  entry: vaultdag lint --tracked --since HEAD
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  language: python
  # Deleting or renaming one note breaks links in others, so the whole vault is checked.
  pass_filenames: false
  always_run: true
- id: vaultdag-stale
  name: vaultdag stale
  description: Fail if a commit puts notes out of date with their inputs.
  entry: vaultdag stale --tracked --since HEAD
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  language: python
  pass_filenames: false
  always_run: true
