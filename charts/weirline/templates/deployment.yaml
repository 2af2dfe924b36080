apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "weirline.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "weirline.labels" . | nindent 4 }}
spec:
  replicas: 1
  # Two versions at once would undo each other's work.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "weirline.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "weirline.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "weirline.name" . }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ include "weirline.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/usr/bin/weirline-operator]
          args:
            - {{ printf "--worker-image=%s" (include "weirline.image" .) | quote }}
            - {{ printf "--worker-image-pull-policy=%s" .Values.image.pullPolicy | quote }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
