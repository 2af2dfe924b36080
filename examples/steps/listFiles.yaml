# While it runs:
#   mkdir -p inbox/north && echo 1 > inbox/north/a.csv && echo 2 > inbox/north/b.txt
# Standard output:
#   north/a.csv
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: list-files}
spec:
  steps:
    - name: list
      listFiles: {directory: inbox, include: ["*.csv"], interval: 1s}
    - name: print
      writeStdout: {}
