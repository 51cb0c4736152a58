# Tells actionlint about the workflow's runner label. Copy this file to .github/.
self-hosted-runner:
  labels: [gpu]
