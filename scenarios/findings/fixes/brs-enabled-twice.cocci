// Makes the count a flag.
@@
expression c;
@@
- if (++c->brs_active > 1)
+ if (c->brs_active)
    return;
+ c->brs_active = 1;

@@
expression c;
@@
- if (--c->brs_active)
-   return;
+ c->brs_active = 0;
