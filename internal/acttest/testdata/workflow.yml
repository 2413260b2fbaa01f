name: Proofmark
on:
  pull_request:
  merge_group:
  workflow_dispatch:
    inputs:
      pull-request:
        required: true
jobs:
  proofmark:
    runs-on: ubuntu-latest
    steps:
      # This brings the action's own files, which act copies. The pull request is not among them.
      - uses: actions/checkout@v4
      - id: proofmark
        uses: ./action
      - if: always()
        env:
          VERDICT: ${{ steps.proofmark.outputs.verdict }}
          RESULT_FILE: ${{ steps.proofmark.outputs.result-file }}
        run: |
          echo "output verdict=$VERDICT"
          echo "output result=$(base64 -w0 "$RESULT_FILE")"
