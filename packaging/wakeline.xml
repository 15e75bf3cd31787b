<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-trace-cmd">
    <comment>Linux kernel trace (trace-cmd)</comment>
    <icon name="wakeline"/>
    <!-- There is no glob: many unrelated files end in .dat. -->
    <magic priority="80">
      <match type="string" offset="0" value="\x17\x08\x44tracing"/>
    </magic>
  </mime-type>
</mime-info>
