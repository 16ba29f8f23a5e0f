class SplitStage:
    def __init__(self, model):
        pass

    def string(self, text, o=None):
        return []

    def file(self, given, *a):
        from hbparse.conll.reader import read_conll

        return read_conll(given.path, given.encoding, given.skip_invalid)
