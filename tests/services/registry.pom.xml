<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.weirline</groupId>
  <artifactId>registry</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.apicurio</groupId><artifactId>apicurio-registry-app</artifactId><version>2.3.1.Final</version>
      <type>tar.gz</type><classifier>all</classifier>
      <!-- The archive holds all that it needs. -->
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>
