{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host is needed with ingress.enabled" .host }}
{{- if not (or .tlsSecret .tlsEndsUpstream) }}
{{- fail "Tokens would cross the ingress in the clear. Set ingress.tlsSecret, or ingress.tlsEndsUpstream=true if a load balancer ends TLS." }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "blockferry.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "blockferry.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .tlsSecret }}
  tls:
    - hosts: [{{ $host | quote }}]
      secretName: {{ . | quote }}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "blockferry.name" $ }}
                port: {name: http}
{{- end }}
{{- end }}
