# While it runs:
#   printf hello >/dev/udp/127.0.0.1/5140
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: listen-udp}
spec:
  steps:
    - name: listen
      listenUdp: {port: 5140}
    - name: print
      writeStdout: {}
