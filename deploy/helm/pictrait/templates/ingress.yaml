{{/* What ingress-nginx must be told. Other controllers pass over these. Takes (list $ NAME). */}}
{{- define "pictrait.nginxAnnotations" -}}
# The default is 1 MB. Pictrait enforces its own limits as a body arrives, so the body must not be held back.
nginx.ingress.kubernetes.io/proxy-body-size: "0"
nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
# The default is a minute, and calls such as a replay may be silent for ten.
nginx.ingress.kubernetes.io/proxy-read-timeout: "630"
nginx.ingress.kubernetes.io/proxy-send-timeout: "630"
{{- if eq (last .) "grpc" }}
nginx.ingress.kubernetes.io/backend-protocol: {{ (first .).Values.tls.secret | empty | ternary "GRPC" "GRPCS" }}
{{- end }}
{{- end }}

{{/* Takes (list $ NAME SETTINGS HOSTS), where HOSTS maps a host name to its service. */}}
{{- define "pictrait.ingress" }}
{{- $ := first . }}{{ $settings := index . 2 }}{{ $hosts := index . 3 }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "pictrait.metadata" (slice . 0 2) | nindent 2 }}
  annotations: {{ mergeOverwrite (include "pictrait.nginxAnnotations" (slice . 0 2) | fromYaml) $settings.annotations | toJson }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $settings.tlsSecret }}
  tls: [{secretName: {{ quote . }}, hosts: {{ keys $hosts | sortAlpha | toJson }}}]
  {{- end }}
  rules:
    {{- range $host, $service := $hosts }}
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "pictrait.name" (list $ $service) }}, port: {name: api}}
    {{- end }}
{{- end }}

{{- $ingress := .Values.ingress }}
{{- with $ingress.host }}
{{- include "pictrait.ingress" (list $ "gateway" $ingress (dict . "gateway")) }}
{{- end }}

{{- /* Jobs and Files have the same paths on several services, so each service needs a host name. */}}
{{- with $ingress.grpc.domain }}
{{- $_ := required "Set ingress.host too: commands ask the gateway where the gRPC services are." $ingress.host }}
{{- $hosts := dict }}
{{- range $service, $port := include "pictrait.grpcPorts" $ | fromYaml }}
{{- $ready := print $service "-ready" }}
{{- $_ := set $hosts (print $service "." $ingress.grpc.domain) $ready }}
---
# Unlike the headless Service, this one lists only the pods that are ready.
apiVersion: v1
kind: Service
metadata:
  {{- include "pictrait.metadata" (list $ $ready) | nindent 2 }}
  {{- $scheme := dict "traefik.ingress.kubernetes.io/service.serversscheme" ($.Values.tls.secret | empty | ternary "h2c" "https") }}
  annotations: {{ mergeOverwrite $scheme $ingress.grpc.serviceAnnotations | toJson }}
spec:
  selector: {{ include "pictrait.labels" (list $ $service) }}
  ports: [{name: api, port: {{ $port }}, targetPort: api}]
{{- end }}
{{- include "pictrait.ingress" (list $ "grpc" $ingress.grpc $hosts) }}
{{- end }}
