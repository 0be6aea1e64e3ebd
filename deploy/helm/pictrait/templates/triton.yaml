{{- if .Values.triton.enabled }}
{{- $this := list $ "triton" }}{{ $gpus := int .Values.triton.gpus }}
{{- $resources := deepCopy .Values.triton.resources }}
{{- if $gpus }}{{ $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" $gpus)) }}{{ end }}
{{ include "pictrait.deployment" $this }}
      # Each pod fills its own repository, so the models always match the release and no volume has to be shared.
      initContainers:
        - name: models
          image: {{ include "pictrait.image" (list $ "faces") }}
          command: [pictrait, triton, repository, /data/models{{ if $gpus }}, --gpu, --engine-cache=/cache/tensorrt{{ end }}]
          resources: {{ toJson .Values.triton.resources }}
          {{- $env := mergeOverwrite dict .Values.env (.Values.concepts.env | default dict) (.Values.faces.env | default dict) }}
          env: {{- include "pictrait.variables" $env | indent 12 }}
          {{- include "pictrait.container" $this | nindent 10 }}
      containers:
        - name: triton
          image: {{ .Values.triton.image }}
          args:
            - tritonserver
            - --model-repository=/data/models
            # Callers look for new replicas only when a connection ends.
            - --grpc-max-connection-age=120000
            {{- with .Values.env.OTEL_EXPORTER_OTLP_ENDPOINT }}
            - --trace-config=mode=opentelemetry
            - --trace-config=level=TIMESTAMPS
            # Only the calls that belong to a caller's trace.
            - --trace-config=rate=0
            - --trace-config=opentelemetry,url={{ trimSuffix "/" . }}/v1/traces
            {{- end }}
          # TensorRT would otherwise round an fp32 model's products to TF32, which is as coarse as fp16.
          env: [{name: HOME, value: /tmp}, {name: NVIDIA_TF32_OVERRIDE, value: "0"}]
          ports:
            - {name: http, containerPort: 8000}
            - {name: api, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          resources: {{ toJson $resources }}
          {{- include "pictrait.container" $this | nindent 10 }}
          {{- include "pictrait.lifecycle" (list "http" "/v2/health/live" "/v2/health/ready") | nindent 10 }}
{{- end }}
