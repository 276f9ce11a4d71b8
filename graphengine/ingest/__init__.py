"""The write side: the queue worker, entity links and the write transaction."""
