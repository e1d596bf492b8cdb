<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.serac</groupId>
    <artifactId>serac-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>serac-sql</artifactId>
  <description>Statements become scans and changes</description>

  <properties>
    <!-- Its tests are slow, and little else can be built meanwhile. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-verify</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-dialect</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-catalog-jdbc</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
