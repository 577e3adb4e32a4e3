apiVersion: v1
kind: Service
metadata:
  name: {{ include "blockferry.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "blockferry.labels" . | nindent 4 }}
    app.kubernetes.io/component: controller
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "blockferry.selector" . | nindent 4 }}
    app.kubernetes.io/component: controller
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
# Only for finding the workers' metrics, which matter most when a worker is not ready.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "blockferry.name" . }}-worker
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "blockferry.labels" . | nindent 4 }}
    app.kubernetes.io/component: worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "blockferry.selector" . | nindent 4 }}
    app.kubernetes.io/component: worker
  ports:
    - {name: http, port: 1620, targetPort: http}
