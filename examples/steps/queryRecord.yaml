# Standard input:
#   id,amount,fee
#   1,999.99,1
#   2,1000.10,2.20
# Standard output:
#   {"id":"2","total":1002.30}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: query-record}
spec:
  steps:
    - name: read
      readStdin: {reader: {csv: {}}}
    - name: query
      queryRecord:
        queries:
          large: SELECT id, amount + fee AS total FROM FLOWFILE WHERE amount >= 1000
      dropOutputs: [unmatched]
    - name: print
      from: [query.large]
      writeStdout: {}
