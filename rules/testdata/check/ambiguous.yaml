packs:
retest: false
