// Takes the discovery table of a die beyond those that have booted.
@@
expression die;
@@
uncore_discovery_pci(...)
{
<...
- (die < 0) || (die >= uncore_max_dies())
+ die < 0
...>
}
