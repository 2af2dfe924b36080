apiVersion: v2
name: weirline
description: The Weirline operator, which runs each DataFlow as workers with persistent repositories
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
