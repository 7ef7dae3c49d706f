name: Nightly sweep

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      hours:
        description: How long to sweep, at most 5.5 hours
        default: "2"

permissions:
  contents: read

# Each sweep starts from the folder that the last one saved.
concurrency:
  group: nightly

env:
  FOLDER_KEY: sweep-${{ github.run_id }}-${{ github.run_attempt }}

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install tox

      - name: Restore the folder
        uses: actions/cache/restore@v5
        with:
          path: lemmata-report
          key: ${{ env.FOLDER_KEY }}
          restore-keys: sweep-

      - name: Sweep, and fail on a surprise
        env:
          HOURS: ${{ inputs.hours || '2' }}
        # If this sweep writes no summary, the last one's must not pass for it.
        run: |
          rm -f lemmata-report/summary.md
          tox -e nightly -- --hours "$HOURS"

      - name: Save the folder
        if: always()
        uses: actions/cache/save@v5
        with:
          path: lemmata-report
          key: ${{ env.FOLDER_KEY }}

      - name: Publish the summary
        if: always()
        run: cat lemmata-report/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Publish the report
        if: always()
        uses: actions/upload-artifact@v5
        with:
          name: lemmata-report-${{ github.run_attempt }}
          path: lemmata-report
