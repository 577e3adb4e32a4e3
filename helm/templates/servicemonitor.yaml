{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "blockferry.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "blockferry.labels" $ | nindent 4 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "blockferry.selector" $ | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .interval | quote }}
      authorization:
        type: Bearer
        credentials:
          name: {{ include "blockferry.authSecret" $ | quote }}
          key: read-token
{{- end }}
{{- end }}
