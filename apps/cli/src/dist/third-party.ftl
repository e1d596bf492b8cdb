Serac is under the Apache License 2.0, which is in LICENSE. It comes with the libraries below, each under its own licence.
Their jars in lib/ are unchanged, and hold the notices and licence texts that their authors put there, under META-INF.
The native libraries in lib/ are unpacked from the jars of DuckDB and SQLite JDBC.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}<#if library.url??>  ${library.url}</#if>
<#list library.licenses as licence>
    ${licence.name!"See"}<#if licence.url??>  ${licence.url}</#if>
<#else>
    ${entry.getValue()?join(", ")}
</#list>
</#list>
