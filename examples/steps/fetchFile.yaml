# While it runs:
#   mkdir -p inbox && printf 'id,city\n1,Oslo\n' | gzip > inbox/a.csv.gz
# Standard output:
#   {"id":"1","city":"Oslo"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: fetch-file}
spec:
  steps:
    - name: list
      listFiles: {directory: inbox, interval: 1s}
    - name: fetch
      fetchFile:
        reader: {csv: {}}
        afterDelivery: {moveTo: "done/${path}"}
    - name: print
      writeStdout: {}
