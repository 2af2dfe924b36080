# While it runs:
#   printf 'id,name\n1,Ann\n' | curl -sS --data-binary @- http://127.0.0.1:5140/
# Standard output:
#   {"id":"1","name":"Ann"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: listen-http}
spec:
  steps:
    - name: listen
      listenHttp:
        port: 5140
        reader: {csv: {}}
    - name: print
      writeStdout: {}
