# Tests your own plugin against a stored baseline on a self-hosted GPU runner, and posts the verdict.
# Copy it to .github/workflows/ of your repository. "Testing on GitHub" in gpuqual's docs/extending.md has the steps.
name: plugin

on:
  pull_request:
  workflow_dispatch:
    inputs:
      baseline:
        description: Store this run as the new baseline
        type: boolean
        default: false

env:
  PROJECT_DIR: .           # The directory of the plugin's CMakeLists.txt.
  PLUGIN: build/blur.so    # The plugin, once the project is built into build/.
  SUITE: blur.txt
  FLAGS: --require-gpu     # Flags for every gpuqual run.
  COMPARE_FLAGS: ""        # Flags for a comparison, such as --accept accepted.txt or --threshold 5.

permissions: {}

# A new push to a pull request replaces its earlier run.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  gpu:
    # Code from a fork must not run on your machine.
    if: ${{ github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 120
    permissions:
      contents: read
    outputs:
      page: ${{ steps.page.outputs.base64 }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # The runner empties its work directories, so gpuqual and the baselines are kept outside them.
      - name: Install gpuqual, once for each version
        env:
          URL: ${{ vars.GPUQUAL_URL }}
          REF: ${{ vars.GPUQUAL_REF }}
        run: |
          store=${GPUQUAL_STORE:-$HOME/gpuqual}/$GITHUB_REPOSITORY
          prefix=$store/gpuqual-${REF:?Set the repository variable GPUQUAL_REF to a tag or a full commit hash of gpuqual.}
          if [[ ! -d $prefix ]]; then
            git init -q "$RUNNER_TEMP/gpuqual"
            cd "$RUNNER_TEMP/gpuqual"
            git fetch -q --depth 1 "${URL:?Set the repository variable GPUQUAL_URL to the Git URL of gpuqual.}" "$REF"
            git checkout -q FETCH_HEAD
            cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DGPUQUAL_TESTS=OFF
            cmake --build build
            cmake --install build --prefix "$prefix.partial"
            mv "$prefix.partial" "$prefix"
          fi
          printf 'STORE=%s\nGPUQUAL_PREFIX=%s\n' "$store" "$prefix" >>"$GITHUB_ENV"

      - name: Build the plugin
        run: |
          cmake -S "$PROJECT_DIR" -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$GPUQUAL_PREFIX"
          cmake --build build

      # Only a run that passes replaces the baseline. Earlier ones stay in baselines/.
      - name: Store a baseline
        if: ${{ inputs.baseline }}
        run: |
          read -ra flags <<<"$FLAGS"
          "$GPUQUAL_PREFIX/bin/gpuqual" run --plugin "$PLUGIN" --suite "$SUITE" "${flags[@]}" \
            --label "baseline ${GITHUB_SHA::7}" -o "$RUNNER_TEMP/run"
          mkdir -p "$STORE/baselines"
          cp -r "$RUNNER_TEMP/run" "$STORE/baselines/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          ln -sfn "baselines/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" "$STORE/baseline"

      - name: Compare with the baseline
        if: ${{ !inputs.baseline }}
        run: |
          if [[ ! -e $STORE/baseline ]]; then
            mkdir "$RUNNER_TEMP/run"
            echo "**NO VERDICT:** there is no baseline. Start this workflow by hand, and tick its box." |
              tee "$RUNNER_TEMP/run/comparison.md"
            exit 3
          fi
          read -ra flags <<<"$FLAGS $COMPARE_FLAGS"
          "$GPUQUAL_PREFIX/bin/gpuqual" run --plugin "$PLUGIN" --suite "$SUITE" "${flags[@]}" \
            --against "$STORE/baseline" -o "$RUNNER_TEMP/run"
          # That judged only the cases of SUITE. This also fails on a case of the baseline that SUITE has lost.
          read -ra flags <<<"$COMPARE_FLAGS"
          "$GPUQUAL_PREFIX/bin/gpuqual" compare "$STORE/baseline" "$RUNNER_TEMP/run" "${flags[@]}" --format markdown \
            >"$RUNNER_TEMP/run/comparison.md"

      # A comment may have 65,536 characters. Base64 keeps the page from being read as more outputs.
      - name: Pass the verdict on
        id: page
        if: ${{ !cancelled() }}
        env:
          PAGE: ${{ inputs.baseline && 'summary.md' || 'comparison.md' }}
        run: |
          if [[ -f $RUNNER_TEMP/run/$PAGE ]]; then
            echo "base64=$(head -c 64000 "$RUNNER_TEMP/run/$PAGE" | base64 -w 0)" >>"$GITHUB_OUTPUT"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/run/*.html
          if-no-files-found: ignore

  # Make this job the required check. It always runs, because GitHub counts a skipped job as a success.
  # It alone may write to the pull request, and it runs none of the repository's code.
  verdict:
    needs: gpu
    if: ${{ always() }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    env:
      RESULT: ${{ needs.gpu.result }}
      PAGE: ${{ needs.gpu.outputs.page }}
      COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
    steps:
      - name: Write the job summary
        run: |
          {
            if [[ $RESULT == skipped ]]; then
              echo "**NO VERDICT:** code from a fork is not run. Review it, and push it to a branch of this repository."
            elif [[ -z $PAGE ]]; then
              echo "**NO VERDICT:** the job ended before gpuqual gave one. See its log."
            else
              base64 -d <<<"$PAGE"
            fi
            printf '\nCommit %s: %s. [Log and report](%s)\n' "$COMMIT" "$RESULT" \
              "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
          } | tee verdict.md >>"$GITHUB_STEP_SUMMARY"

      # The token of a fork's pull request cannot write.
      - name: Post or update the comment
        if: ${{ github.event_name == 'pull_request' && needs.gpu.result != 'skipped' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARK: "<!-- gpuqual: ${{ github.workflow }} -->"
        run: |
          printf '%s\n\n' "$MARK" | cat - verdict.md >comment.md
          issues=repos/$GITHUB_REPOSITORY/issues
          ids=$(gh api "$issues/$NUMBER/comments" --paginate \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [[ -n $ids ]]; then
            gh api "$issues/comments/${ids%%$'\n'*}" --method PATCH --field body=@comment.md --silent
          else
            gh api "$issues/$NUMBER/comments" --method POST --field body=@comment.md --silent
          fi

      - name: Fail unless gpuqual passed
        run: '[[ $RESULT == success && -n $PAGE ]]'
