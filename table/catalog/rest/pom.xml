<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.serac</groupId>
    <artifactId>serac-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>serac-catalog-rest</artifactId>
  <description>The client of REST catalogs, and the wire forms that the server shares</description>

  <dependencies>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For signing in to AWS and Google. The storage modules bring these along. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>auth</artifactId>
      <version>${aws.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.auth</groupId>
      <artifactId>google-auth-library-oauth2-http</artifactId>
      <version>1.57.0</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
