# Standard input:
#   first
#   second
# Standard output:
#   second
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: route-on-attribute}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: route
      routeOnAttribute:
        routes: {body: "${line.number:gt(1)}"}
      dropOutputs: [unmatched]
    - name: print
      from: [route.body]
      writeStdout: {}
