"""The reader of Tiled maps. XML and JSON both become the records of `schema`, then a `Map`."""
