{{- if not .Values.auth.existingSecret }}
{{- $name := include "blockferry.authSecret" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "blockferry.labels" . | nindent 4 }}
  annotations:
    # The control database outlives the release, and its stored secrets open only with this key.
    helm.sh/resource-policy: keep
type: Opaque
data:
  {{- range list "admin-token" "read-token" "secret-key" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
{{- end }}
