# Qualifies a self-hosted GPU runner against its stored baseline. Copy it to .github/workflows/ of a gpuqual checkout.
# It has no pull_request trigger, since that would run anybody's code on the runner.
name: gpuqual

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      baseline:
        description: Store this run as the new baseline
        type: boolean
        default: false

permissions:
  contents: read

# Timings need the GPU to themselves.
concurrency:
  group: gpuqual

defaults:
  run:
    shell: bash

jobs:
  qualify:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 120
    outputs:
      site: ${{ steps.site.outcome }}
    steps:
      - uses: actions/checkout@v5

      # The runner empties its work directory, so runs are kept outside it.
      - name: Choose the directories
        run: |
          store=${GPUQUAL_STORE:-$HOME/gpuqual}
          echo "STORE=$store" >>"$GITHUB_ENV"
          echo "RUN=$store/runs/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" >>"$GITHUB_ENV"

      - name: Build
        id: build
        run: |
          cmake --preset gpu
          cmake --build --preset gpu

      - name: ctest
        run: ctest --preset gpu --label-exclude '^(standard|full|extended|package|site|slurm)$'

      - name: Take a baseline
        if: ${{ inputs.baseline }}
        run: |
          build/bin/gpuqual run --suite upgrade --require-gpu -o "$RUN"
          ln -sfn "$RUN" "$STORE/baseline"

      - name: Compare with the baseline
        if: ${{ !cancelled() && steps.build.outcome == 'success' && !inputs.baseline }}
        run: |
          if [[ ! -e $STORE/baseline ]]; then
            echo "NO VERDICT: there is no baseline. Start this workflow by hand, and tick its box." | tee -a "$GITHUB_STEP_SUMMARY"
            exit 3
          fi
          build/bin/gpuqual run --against "$STORE/baseline" --require-gpu -o "$RUN"

      - name: Show the verdict
        if: ${{ !cancelled() }}
        run: |
          for page in "$RUN/comparison.md" "$RUN/summary.md"; do
            if [[ -f $page ]]; then
              cat "$page" >>"$GITHUB_STEP_SUMMARY"
              break
            fi
          done

      - name: Make the site
        id: site
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: build/bin/gpuqual report "$STORE/runs" -o "$RUNNER_TEMP/site" --format html,csv

      - uses: actions/upload-pages-artifact@v4
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          path: ${{ runner.temp }}/site

  # A failing verdict is published too.
  publish:
    needs: qualify
    if: ${{ !cancelled() && needs.qualify.outputs.site == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
