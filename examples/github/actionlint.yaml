# The workflow's own runner label, for actionlint. It belongs in .github/.
self-hosted-runner:
  labels: [gpu]
