# Standard input:
#   {"id":1}
#   {"id":"two"}
# Standard output:
#   {"id":1}
#   Avro field /id: expected a whole number, found text
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: validate-record}
spec:
  schemas:
    - name: payment
      avro: '{"type": "record", "name": "Payment", "fields": [{"name": "id", "type": "long"}]}'
  steps:
    - name: read
      readStdin: {}
    - name: validate
      validateRecord: {schema: payment}
    - name: explain
      from: [validate.invalid]
      replaceText: {replacement: "${validation.details}"}
    - name: print
      from: [validate.valid, explain]
      writeStdout: {}
