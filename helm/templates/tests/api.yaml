# Passes if a controller answers through the Service, accepts the read token and reads its database.
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "blockferry.name" . }}-test
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "blockferry.labels" . | nindent 4 }}
    app.kubernetes.io/component: test
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "blockferry.pod" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      image: {{ include "blockferry.image" . }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [status]
      env:
        - name: BLOCKFERRY_ADMIN_URL
          value: http://{{ include "blockferry.name" . }}:{{ .Values.service.port }}
        {{- include "blockferry.fromSecret" (list "BLOCKFERRY_AUTH_TOKEN" (include "blockferry.authSecret" .) "read-token") | nindent 8 }}
      resources:
        requests: {cpu: 100m, memory: 256Mi}
        limits: {memory: 256Mi}
      securityContext: {{- toYaml .Values.securityContext | nindent 8 }}
