from fastapi import APIRouter

router = APIRouter()


@router.get("/coin/odds")
def read_odds(tosses: int) -> float:
    return 1 / tosses
