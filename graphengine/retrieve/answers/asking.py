def ask(*args):
    raise NotImplementedError
