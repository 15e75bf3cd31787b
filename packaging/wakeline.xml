<?xml version="1.0" encoding="UTF-8"?>
<!-- Only signatures, and names that nothing but a trace has. Many unrelated files end in .dat, .data, .trace,
     .txt, .json or .html, so those endings are not claimed. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-trace-cmd">
    <comment>Linux kernel trace (trace-cmd)</comment>
    <icon name="wakeline"/>
    <magic priority="80">
      <match type="string" offset="0" value="\x17\x08\x44tracing"/>
    </magic>
    <!-- What trace-cmd split writes is named like a manual page. With two such claims, the signature decides. -->
    <glob pattern="*.dat.[1-9]"/>
    <!-- It would pass for a backup. -->
    <glob pattern="trace.dat.old" weight="60"/>
    <glob pattern="trace.dat.gz"/>
    <glob pattern="trace.dat.xz"/>
    <glob pattern="trace.dat.zst"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>Linux perf recording</comment>
    <icon name="wakeline"/>
    <magic priority="80">
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
    <glob pattern="perf.data.old" weight="60"/>
    <glob pattern="perf.data.gz"/>
    <glob pattern="perf.data.xz"/>
    <glob pattern="perf.data.zst"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <icon name="wakeline"/>
    <!-- The format has no signature. -->
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
    <glob pattern="*.perfetto_trace"/>
    <glob pattern="*.perfetto"/>
  </mime-type>
  <mime-type type="application/x-compressed-perfetto-trace">
    <comment>Perfetto trace (compressed)</comment>
    <!-- Without these parents, the archive's signature wins over the name. -->
    <sub-class-of type="application/gzip"/>
    <sub-class-of type="application/zstd"/>
    <icon name="wakeline"/>
    <glob pattern="*.pftrace.gz"/>
    <glob pattern="*.pftrace.zst"/>
    <glob pattern="*.perfetto-trace.gz"/>
    <glob pattern="*.perfetto-trace.zst"/>
  </mime-type>
  <mime-type type="application/x-atrace">
    <comment>Android system trace (atrace)</comment>
    <icon name="wakeline"/>
    <magic priority="80">
      <!-- Logs start with "TRACE:" too, so ftrace text or a zlib stream must follow. -->
      <match type="string" offset="0:64" value="TRACE:\n# tracer: "/>
      <match type="string" offset="0:64" value="TRACE:\r\n# tracer: "/>
      <match type="string" offset="0:64" value="TRACE:\n\x78\x9c"/>
    </magic>
    <glob pattern="*.atrace"/>
    <glob pattern="*.ctrace"/>
  </mime-type>
  <mime-type type="text/x-ftrace">
    <comment>Linux kernel trace (ftrace text)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="wakeline"/>
    <magic priority="80">
      <!-- A blank line may come first. -->
      <match type="string" offset="0:2" value="# tracer: "/>
    </magic>
    <glob pattern="*.ftrace"/>
  </mime-type>
</mime-info>
