# Payments arrive over TCP and wait in a synced queue. The final ones are flattened and printed.
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata:
  name: quickstart
spec:
  steps:
    - name: listen
      listenTcp:
        port: 5140
        reader: {json: {}}
    - name: by-status
      partitionRecord:
        attributes: {status: /status}
    - name: route
      routeOnAttribute:
        routes:
          final: "${status:in('SETTLED', 'REVERSED')}"
      dropOutputs: [unmatched]
    - name: reshape
      from: [route.final]
      joltTransformRecord:
        spec: |
          [{"operation": "shift", "spec": {"payer": {"*": "payer_&"}, "*": "&"}},
           {"operation": "default", "spec": {"source": "ledger"}}]
    - name: print
      writeStdout: {}
