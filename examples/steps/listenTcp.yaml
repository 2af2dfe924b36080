# While it runs:
#   echo hello >/dev/tcp/127.0.0.1/5140
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: listen-tcp}
spec:
  steps:
    - name: listen
      listenTcp: {port: 5140}
    - name: print
      writeStdout: {}
