# The operator's image, which the workers use too.
image:
  repository: localhost/weirline
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# The operator's own container.
resources:
  requests: {cpu: 10m, memory: 32Mi}
  limits: {memory: 128Mi}
