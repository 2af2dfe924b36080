# Standard input:
#   hello
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: compress-content}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: pack
      compressContent: {format: zstd}
    - name: unpack
      compressContent: {mode: decompress}
    - name: print
      writeStdout: {}
