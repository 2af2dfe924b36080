# Standard input:
#   {"id":1,"payer":{"name":"Ann"}}
# Standard output:
#   {"id":1,"payer_name":"ANN"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: jolt-transform-record}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: reshape
      joltTransformRecord:
        spec: |
          [{"operation": "shift", "spec": {"payer": {"*": "payer_&"}, "*": "&"}},
           {"operation": "modify-overwrite-beta", "spec": {"payer_name": "=toUpper"}}]
    - name: print
      writeStdout: {}
