apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "weirline.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "weirline.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "weirline.name" . }}
  labels: {{- include "weirline.labels" . | nindent 4 }}
rules:
  - apiGroups: [weirline.dev]
    resources: [dataflows]
    verbs: [get, list, watch]
  - apiGroups: [weirline.dev]
    resources: [dataflows/status]
    verbs: [patch]
  # Some clusters let only those who may delete an object give it an owner.
  - apiGroups: [""]
    resources: [configmaps, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "weirline.name" . }}
  labels: {{- include "weirline.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "weirline.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "weirline.name" . }}
    namespace: {{ .Release.Namespace }}
