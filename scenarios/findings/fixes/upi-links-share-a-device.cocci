// Takes each unit's own device.
@@
identifier first;
@@
 spr_update_device_location(...)
 {
 <...
-	first << UNCORE_DISCOVERY_PCI_DEVFN_OFFSET
+	dev->devfn << UNCORE_DISCOVERY_PCI_DEVFN_OFFSET
 ...>
 }
