from migrator.files.remote import is_kakao_file, original_of

__all__ = ["is_kakao_file", "original_of"]
