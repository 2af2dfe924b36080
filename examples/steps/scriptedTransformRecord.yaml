# Standard input:
#   {"id":9007199254740993,"name":"Ann"}
#   {"id":2,"test":true}
# Standard output:
#   {"id":9007199254740993,"name":"Ann","initial":"A"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: scripted-transform-record}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: script
      scriptedTransformRecord:
        script: |
          if record.test then return nil end
          record.initial = string.sub(record.name, 1, 1)
          return record
    - name: print
      writeStdout: {}
