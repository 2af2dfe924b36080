# Standard input:
#   {"id":1}
# Standard output:
#   {"id":1}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: put-file}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: archive
      putFile:
        directory: archive/${received.time:format('yyyy-MM-dd')}
        roll: {maxAge: 1m}
        writer: {csv: {}}
    - name: print
      writeStdout: {}
